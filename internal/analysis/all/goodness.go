package all

import _ "ergmlab/internal/analysis/goodness" // registers its kind
