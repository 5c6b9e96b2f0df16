package flyloft.access;

/**
 * A team as Puppet Enterprise's clients know it.
 *
 * @param displayName the team's name, unless such a client has given it another
 */
public record Role(long id, String displayName, Team team) {}
