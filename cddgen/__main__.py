from cddgen.cli.main import main

main()
