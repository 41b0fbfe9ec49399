package dev.assay.stack;

/** How one role reaches PostgreSQL. The URL holds neither the role nor its password. */
public record DatabaseLogin(String jdbcUrl, String user, String password) {

    @Override
    public String toString() {
        return "DatabaseLogin[" + user + "]";
    }
}
