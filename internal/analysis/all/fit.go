package all

import _ "ergmlab/internal/analysis/fit" // registers itself
