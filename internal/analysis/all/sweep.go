package all

import _ "ergmlab/internal/analysis/sweep" // registers its kind
