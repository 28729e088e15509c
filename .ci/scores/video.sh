score clips "$shared"/clips/* --require 'lost<=0' 'ghosts<=0' 'drift mm<=1.5' 'wobble mm<=0.3' \
    'moves %>=100' 'false moves<=0' 'distance mm<=1' 'settle s<=0.5' 'removed s<=2' 'dice %>=99' 'bad dice<=0'
score games "$shared"/games/* "$shared"/real/chess-1 --require 'tabs:followed %>=92' 'tabs:reported %>=87' \
    'tabs:false moves<=0' 'tabs:misled<=0' 'tabs:removed %>=100' 'bare:followed %>=93' 'bare:reported %>=90' \
    'chess:followed %>=85' 'false moves<=1' 'misled<=2' 'p95 mm<=4' 'tabs:rolls %>=80' 'bare:rolls %>=80' 'bad rolls<=0'
