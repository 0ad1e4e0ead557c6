package all

import _ "ergmlab/internal/analysis/simulate" // registers its kind
