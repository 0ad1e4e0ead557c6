package all

import _ "ergmlab/internal/analysis/draw" // registers its kind
