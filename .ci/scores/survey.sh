score survey "$shared"/lived/club-* --require 'blocks %>=90' 'hills %>=100' 'areas %>=100' 'height in<=0.08' \
    'area height<=0.45' 'false<=1' 'spilt %<=0.5'
