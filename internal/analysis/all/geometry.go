package all

import _ "ergmlab/internal/analysis/geometry" // registers its kind
