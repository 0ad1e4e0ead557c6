package all

import _ "ergmlab/internal/analysis/kernel" // registers its kind
