score photos "$shared"/lived/* --require 'all:found %>=99' 'found %>=96.5' 'all:wrong<=1' 'all:hidden %>=78' \
    'all:p95 mm<=1.45' 'all:covered %>=92' 'all:p95 error<=2.5' 'all:dice %>=95' 'bad dice<=0' \
    'strangers<=0'
score photos --phones 2 "$shared"/lived/club-* --require 'found %>=98' 'wrong<=0' 'p95 mm<=1.25' 'covered %>=92'
score photos --no-lens "$shared"/slips/* "$shared"/real/tables/* --require 'found %>=100' 'wrong<=0' 'strangers<=0'
score photos "$shared"/scenes/* --require 'all:found %>=99.8' 'found %>=98.5' 'wrong<=0' 'all:hidden %>=90' \
    'all:p95 mm<=0.65' 'all:p95 deg<=0.6' 'covered %>=95' 'all:p95 error<=1.7' 'all:dice %>=98' 'bad dice<=0' \
    'strangers<=0'
score photos --no-lens "$shared"/scenes/* --require 'all:found %>=99.8' 'wrong<=0' 'all:p95 mm<=1' \
    'all:covered %>=95'
