package all

import _ "ergmlab/internal/analysis/limit" // registers its kind
