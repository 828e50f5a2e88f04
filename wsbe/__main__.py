from wsbe.cli import main

main()
