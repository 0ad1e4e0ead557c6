package all

import _ "ergmlab/internal/analysis/tie" // registers its kind
