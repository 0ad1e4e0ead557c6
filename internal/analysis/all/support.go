package all

import _ "ergmlab/internal/analysis/support" // registers its kind
