from tableumpire.cli import main

main()
