/** A two-node benchmark of one's own, on verbsbench's fixtures. A message goes to the peer and comes back. */
package com.example.echo;
