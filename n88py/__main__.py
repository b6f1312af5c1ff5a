from n88py.cli import main

main()
