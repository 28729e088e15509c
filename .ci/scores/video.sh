score clips "$shared"/clips/* --require 'lost<=0' 'ghosts<=0' 'drift mm<=1.5' 'wobble mm<=0.3' \
    'moves %>=100' 'false moves<=0' 'distance mm<=1' 'settle s<=0.5' 'removed s<=2' 'dice %>=99' 'bad dice<=0'
score games "$shared"/games/* "$shared"/real/chess-1 --require 'tabs:followed %>=97' 'tabs:reported %>=92' \
    'bare:followed %>=96' 'bare:reported %>=93' 'chess:followed %>=100' 'false moves<=0' 'misled<=0' \
    'removed %>=100' 'p95 mm<=4' 'tabs:rolls %>=100' 'bare:rolls %>=100' 'bad rolls<=0'
