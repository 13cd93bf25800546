// A page with nothing to show only waits for news. The address keeps what a link asked for.

start({ fields: [], draw() {} });
