def main() -> None:
    """Each worker imports the installed script again, and needs none of the commands."""
    from monitor import cli

    cli.main(prog_name="monitor")


if __name__ == "__main__":
    main()
