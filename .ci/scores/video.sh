score clips "$shared"/clips/* --require 'lost<=0' 'ghosts<=0' 'drift mm<=1.5' 'wobble mm<=0.3' \
    'moves %>=100' 'false moves<=0' 'distance mm<=1' 'settle s<=0.5' 'removed s<=2' 'dice %>=99' 'bad dice<=0'
