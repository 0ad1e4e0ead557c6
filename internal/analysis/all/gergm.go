package all

import _ "ergmlab/internal/analysis/gergm" // registers itself
