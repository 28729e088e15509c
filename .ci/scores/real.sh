score real "$shared"/real/{dice,aruco,apriltag,qr} --require 'found %>=99' 'dice:read %>=99' 'wrong %<=1' \
    'false dice<=3' 'false tags<=0'
score real --all-dice "$shared"/real/dice --require 'found %>=98.5' 'read %>=96' 'wrong %<=0.6' 'false dice<=6'
