score photos "$shared"/lived/* --require 'all:found %>=99.5' 'found %>=97' 'wrong<=0' 'all:hidden %>=80' \
    'all:p95 mm<=1.4' 'all:covered %>=93' 'all:p95 error<=2.1' 'all:dice %>=96' 'bad dice<=0' \
    'strangers<=0'
score photos --phones 2 "$shared"/lived/club-* --require 'found %>=98' 'wrong<=0' 'p95 mm<=1.25' 'covered %>=92'
score photos --no-lens "$shared"/slips/* "$shared"/real/tables/* --require 'found %>=100' 'wrong<=0' 'strangers<=0'
score photos "$shared"/scenes/* --require 'all:found %>=99.8' 'found %>=98.5' 'wrong<=0' 'all:hidden %>=90' \
    'all:p95 mm<=0.6' 'all:p95 deg<=0.45' 'covered %>=97' 'all:p95 error<=1.6' 'all:dice %>=98.5' 'bad dice<=0' \
    'strangers<=0'
score photos --no-lens "$shared"/scenes/* --require 'all:found %>=99.8' 'wrong<=0' 'all:p95 mm<=1' \
    'all:covered %>=98' 'bad dice<=0'
