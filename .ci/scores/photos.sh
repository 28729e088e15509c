score photos "$shared"/scenes/* --require 'all:found %>=99.8' 'found %>=99' 'wrong<=0' 'all:hidden %>=90' \
    'all:p95 mm<=0.65' 'all:p95 deg<=0.6' 'covered %>=95' 'p95 error<=1' 'all:dice %>=98' 'bad dice<=0' \
    'strangers<=0'
score photos --no-lens "$shared"/scenes/* --require 'all:found %>=99.8' 'wrong<=0' 'all:p95 mm<=1' \
    'all:covered %>=95'
