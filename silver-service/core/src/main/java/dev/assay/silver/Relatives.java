package dev.assay.silver;

import dev.assay.core.TableName;
import java.util.List;

/** What a dataset's foreign keys and rules need to know of the other tables. */
public interface Relatives {
    /** For a dataset that is tried on its own. */
    Relatives NONE = new Relatives() {
        @Override
        public List<LiveMajor> liveMajorsOf(String dataset) {
            return List.of();
        }

        @Override
        public List<String> descendantsOf(String dataset) {
            return List.of();
        }

        @Override
        public TableName resolve(TableName name) {
            return name;
        }
    };

    /** Empty for a dataset that is not registered. */
    List<LiveMajor> liveMajorsOf(String dataset);

    /** The datasets with a foreign key to this one, or to one of those. It is among them if they form a cycle. */
    List<String> descendantsOf(String dataset);

    /** The major under each version of it that the registry has, oldest first. */
    default List<LiveMajor> versionsOf(LiveMajor major) {
        return List.of();
    }

    /** The table that a name in a rule's SQL stands for. */
    TableName resolve(TableName name);

    /** Before a batch brings the major under its contract. It throws if the run of an apply is about to, with others. */
    default void yieldToRollout(LiveMajor major) {}

    /** Whatever answers it has kept may be out of date from here on. */
    default void forget() {}
}
