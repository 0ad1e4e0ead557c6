package all

import _ "ergmlab/internal/analysis/compare" // registers its kind
