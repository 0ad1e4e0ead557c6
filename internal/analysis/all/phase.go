package all

import _ "ergmlab/internal/analysis/phase" // registers its kind
