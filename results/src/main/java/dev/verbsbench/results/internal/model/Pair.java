package dev.verbsbench.results.internal.model;

/**
 * Two ranks of a job, of which the first measured against the second. The ranks name a pair from run to run, since a
 * scheduler gives each job other hosts.
 */
public record Pair(int client, int server, String clientHost, String serverHost) {
    /** What the rows of an ordinary run have. */
    public static final Pair NONE = new Pair(-1, -1, "", "");

    public boolean isPresent() {
        return client >= 0;
    }

    /** Such as {@code 0-2}, or empty. */
    public String ranks() {
        return isPresent() ? client + "-" + server : "";
    }

    /** Where its own run folder is, inside the gathered one. */
    public String folder() {
        return "pairs/" + ranks();
    }

    /** Such as {@code 0-2 node1>node3}, or empty. */
    public String label() {
        return clientHost.isEmpty() ? ranks() : ranks() + " " + clientHost + ">" + serverHost;
    }

    public boolean withinHost() {
        return clientHost.equals(serverHost);
    }

    public Pair withoutHosts() {
        return new Pair(client, server, "", "");
    }
}
