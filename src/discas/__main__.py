from discas.cli.main import main

main()
