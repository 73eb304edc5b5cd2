package org.loops.dsl.validator.execution;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * A place of one side that holds a value, such as a variable, a register or all of memory. Its
 * {@link Side} makes it, and locations are compared by identity. Trusted.
 */
public final class Location {
  private record Lane(Location location, int number) {
    @Override
    public String toString() {
      return location.toString();
    }
  }

  private final Side side;
  private final int number;
  private final Object key;

  Location(Side side, int number, Object key) {
    this.side = side;
    this.number = number;
    this.key = key;
  }

  public Side side() {
    return side;
  }

  int number() {
    return number;
  }

  /** Whether it holds an integer, which no variable of any width can stand for. */
  public boolean isUnbounded() {
    return key instanceof Lane lane
        ? lane.location.isUnbounded()
        : key instanceof Variable variable && variable.type() instanceof Type.Int;
  }

  /** Where one of several iterations that run side by side keeps its value of this location. */
  public Location inLane(int lane) {
    return side.location(new Lane(this, lane));
  }

  /** Of two partners that seem as good, one of the same name is the likelier. */
  public List<Location> namesakesFirst(List<Location> others) {
    String name = toString();
    List<Location> sorted = new ArrayList<>();
    others.forEach(each -> sorted.add(each.toString().equals(name) ? 0 : sorted.size(), each));
    return sorted;
  }

  /** What its side calls it. */
  public Object key() {
    return key;
  }

  @Override
  public String toString() {
    return key.toString();
  }
}
