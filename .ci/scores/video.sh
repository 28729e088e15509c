score clips "$shared"/clips/* --require 'lost<=0' 'ghosts<=0' 'drift mm<=1.5' 'wobble mm<=0.3' \
    'moves %>=100' 'false moves<=0' 'distance mm<=1' 'settle s<=0.5' 'removed s<=2' 'dice %>=99' 'bad dice<=0'
score games "$shared"/games/* "$shared"/real/chess-1 --require 'tabs:followed %>=89' 'tabs:false moves<=0' \
    'bare:followed %>=90' 'bare:reported %>=85' 'chess:followed %>=85' 'false moves<=2' 'misled<=2' 'p95 mm<=4' \
    'bad rolls<=0'
