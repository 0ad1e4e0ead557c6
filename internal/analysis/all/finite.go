package all

import _ "ergmlab/internal/analysis/finite" // registers its kind
