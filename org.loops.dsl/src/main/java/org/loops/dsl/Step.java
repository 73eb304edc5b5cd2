package org.loops.dsl;

import com.google.common.collect.Iterables;
import java.util.List;
import org.loops.dsl.driver.Driver;

/** One row of the table of passes, under the name that dumps and timings use. */
public record Step(String name, Pass pass) {
  /** In the order in which they run. */
  public static List<Step> all() {
    return Driver.steps();
  }

  /** Whether its result is that of its whole pass. */
  public boolean endsPass() {
    return equals(Iterables.getLast(all().stream().filter(each -> each.pass == pass).toList()));
  }

  @Override
  public String toString() {
    return name;
  }
}
