from orkeon.cli.main import main

main()
