package all

import _ "ergmlab/internal/analysis/describe" // registers its kind
