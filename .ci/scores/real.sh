score real "$shared"/real/{dice,aruco,apriltag,qr} --require 'found %>=99' 'dice:read %>=99' 'wrong %<=1' \
    'false dice<=3' 'false tags<=0'
