package org.loops.dsl.checks.secrets.levels;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * What a value depends on. It is public if that is nothing. Levels are equal if they have the same
 * dependences, however those came about.
 *
 * <p>In {@code fn f(x, y) { z = x + [y]; }}, the level of {@code x} is a variable of the signature,
 * which each call fills in. That of {@code z} is this variable and {@link #SECRET}, for the load.
 *
 * @param dependences by rising source
 */
public record Level(List<Dependence> dependences) {
  /** The source that is secret for every caller. Each other one is a variable of a signature. */
  public static final int SECRET = 0;

  public static final Level PUBLIC = new Level(List.of());

  /** A dependence on one source, which may hold only under misspeculation. */
  public record Dependence(int source, boolean isSpeculative, Trail trail) {
    @Override
    public boolean equals(Object object) {
      return object instanceof Dependence other
          && source == other.source
          && isSpeculative == other.isSpeculative;
    }

    @Override
    public int hashCode() {
      return source;
    }

    /** The one that is not speculative, or else the one with the shorter trail. */
    Dependence or(Dependence other) {
      if (isSpeculative != other.isSpeculative) {
        return isSpeculative ? other : this;
      }
      return trail.length() <= other.trail.length() ? this : other;
    }
  }

  public static Level of(int source, Trail trail) {
    return new Level(List.of(new Dependence(source, false, trail)));
  }

  public static Level secret(Trail origin) {
    return of(SECRET, origin);
  }

  public boolean isPublic() {
    return dependences.isEmpty();
  }

  /** Whether it is secret on every path and for every caller, so that nothing can add to it. */
  public boolean isSecret() {
    return !isPublic()
        && dependences.get(0).source() == SECRET
        && !dependences.get(0).isSpeculative();
  }

  public boolean dependsOn(int source) {
    return dependences.stream().anyMatch(each -> each.source() == source);
  }

  public Level join(Level other) {
    if (dependences == other.dependences || other.isPublic()) {
      return this;
    }
    if (isPublic()) {
      return other;
    }
    if (isSecret() != other.isSecret()) {
      return isSecret() ? this : other;
    }
    List<Dependence> merged = new ArrayList<>(dependences.size() + other.dependences.size());
    int next = 0;
    for (Dependence theirs : other.dependences) {
      while (next < dependences.size() && dependences.get(next).source() < theirs.source()) {
        merged.add(dependences.get(next++));
      }
      boolean shared =
          next < dependences.size() && dependences.get(next).source() == theirs.source();
      merged.add(shared ? dependences.get(next++).or(theirs) : theirs);
    }
    merged.addAll(dependences.subList(next, dependences.size()));
    return new Level(merged);
  }

  /** The same level, a few steps further on. */
  public Level then(Trail steps) {
    return then(steps, steps);
  }

  /** With one trail after its dependence on a secret, and another after those on variables. */
  public Level then(Trail ofSecret, Trail ofVariables) {
    if (isPublic()) {
      return this;
    }
    List<Dependence> moved = new ArrayList<>(dependences.size());
    for (Dependence each : dependences) {
      Trail steps = each.source() == SECRET ? ofSecret : ofVariables;
      moved.add(new Dependence(each.source(), each.isSpeculative(), each.trail().then(steps)));
    }
    return new Level(moved);
  }

  /** What is left where the processor is known not to misspeculate. */
  public Level sequential() {
    if (isPublic()) {
      return this;
    }
    List<Dependence> kept = new ArrayList<>(dependences);
    return kept.removeIf(Dependence::isSpeculative) ? new Level(kept) : this;
  }

  /** The same dependences, but only under misspeculation. */
  public Level speculative() {
    return holding(true);
  }

  /** The same dependences, on every path. */
  public Level unconditional() {
    return holding(false);
  }

  private Level holding(boolean speculatively) {
    Level all = PUBLIC;
    for (Dependence each : dependences) {
      all =
          all.join(new Level(List.of(new Dependence(each.source(), speculatively, each.trail()))));
    }
    return all;
  }

  /** Puts a level in the place of each variable. */
  public Level substitute(IntFunction<Level> values) {
    Level all = PUBLIC;
    for (Dependence each : dependences) {
      Level value =
          each.source() == SECRET
              ? secret(each.trail())
              : values.apply(each.source()).then(each.trail());
      all = all.join(each.isSpeculative() ? value.speculative() : value);
    }
    return all;
  }
}
