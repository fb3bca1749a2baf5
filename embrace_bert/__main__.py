from embrace_bert.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
