from proofbar.cli import main

main()
