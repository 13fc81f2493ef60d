"""From match records to tables, plots and files. Internal, but for `Report`."""
