package org.loops.dsl.checks.secrets.signatures;

import java.util.function.BiConsumer;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.Trail;

/**
 * The most that a signature allows one level to be. Each half is public, secret or made of the
 * signature's variables. Without speculation the two are one.
 *
 * @param normal on the paths that the program really takes
 * @param speculative on all paths
 */
public record Bound(Level normal, Level speculative) {
  private static final Level TOP = Level.secret(Trail.empty());

  static final Bound PUBLIC = of(Level.PUBLIC);
  static final Bound SECRET = of(TOP);
  public static final Bound TRANSIENT = new Bound(Level.PUBLIC, TOP);

  static Bound of(Level level) {
    return new Bound(level, level);
  }

  /** The level of a value of which nothing else is known. */
  public Level level() {
    return normal.join(speculative.speculative());
  }

  /** Hands over each half, with the part of the value that must stay below it. */
  void limit(Level value, BiConsumer<Level, Level> atMost) {
    if (!normal.equals(speculative)) {
      atMost.accept(value.sequential(), normal);
    }
    atMost.accept(value, speculative);
  }
}
