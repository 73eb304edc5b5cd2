package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.loops.dsl.machine.Value;
import org.loops.dsl.regalloc.Preferences.Affinity;

/**
 * Colours the interference graph. It first joins the values that a move would otherwise connect,
 * grants the preferences for particular registers, and then always colours the group with the
 * fewest registers left. If joining leaves a group without a register, it tries again and joins
 * fewer kinds of pair.
 */
final class Planner {
  /** A value without a planned register is reckoned to cost this many moves. */
  private static final double COST_OF_GAP = 3;

  private static final double COST_OF_SAVING = 2;

  private final Preferences preferences;
  private final Registers registers;
  private final Groups groups;
  private final long[] available;
  private final long[] avoided;
  private final long[] preferred;
  private final int[] starts;
  private final int[] colours;
  private final Map<Integer, List<Preferences.Pair>> partners = new HashMap<>();
  private final Map<Integer, List<Preferences.Place>> places = new LinkedHashMap<>();
  private final PriorityQueue<Candidate> queue = new PriorityQueue<>();

  /** The registers that an export function would have to save, and does not use so far. */
  private long unsaved;

  /** A group that waits for its register, with the number that it could still take. */
  private record Candidate(int choices, int start, int group) implements Comparable<Candidate> {
    @Override
    public int compareTo(Candidate other) {
      return choices != other.choices
          ? choices - other.choices
          : start != other.start ? start - other.start : group - other.group;
    }
  }

  private Planner(
      Preferences preferences,
      Interference graph,
      Registers registers,
      long allowed,
      long unsaved) {
    this.preferences = preferences;
    this.registers = registers;
    this.unsaved = unsaved;
    groups = new Groups(graph);
    available = new long[graph.size()];
    avoided = preferences.avoided.clone();
    preferred = new long[graph.size()];
    starts = preferences.starts.clone();
    colours = new int[graph.size()];

    for (int id = 0; id < graph.size(); id++) {
      Value value = preferences.values[id];
      available[id] = value == null ? 0 : allowed & registers.allOf(value.bank());

      colours[id] = Registers.NONE;
    }
    for (Preferences.Place place : preferences.places) {
      int id = place.value().id();
      preferred[id] |= Registers.bit(place.register()) & ~avoided[id];
    }
  }

  static Plan plan(
      Procedure procedure, Constraints.Source constraints, Registers registers, long allowed) {
    Preferences preferences = new Preferences(procedure, constraints);
    Interference graph = new Interference(procedure);
    boolean isExported = procedure.function().source().isExported();
    long unsaved = isExported ? Registers.mask(registers.abi.calleeSaved()) : 0;
    Plan best = null;
    for (Affinity weakest : List.of(Affinity.WRITTEN_COPY, Affinity.RENAMING, Affinity.TIE)) {
      Planner planner = new Planner(preferences, graph, registers, allowed, unsaved);
      planner.join(weakest);
      planner.colour();
      Plan plan = planner.result();
      best = best == null || plan.cost() < best.cost() ? plan : best;
      if (planner.gaps() == 0) {
        break;
      }
    }
    return new ShortPrefixes(best, procedure, preferences, registers).traded(best);
  }

  private void join(Affinity weakest) {
    for (Affinity affinity : EnumSet.range(Affinity.TIE, weakest)) {
      for (Preferences.Pair pair : preferences.pairs) {
        if (pair.affinity() == affinity) {
          join(groups.find(pair.one().id()), groups.find(pair.other().id()), affinity);
        }
      }
    }
    for (Preferences.Pair pair : preferences.pairs) {
      int one = groups.find(pair.one().id());
      int other = groups.find(pair.other().id());
      if (one != other) {
        partners.computeIfAbsent(one, key -> new ArrayList<>(2)).add(pair);
        partners.computeIfAbsent(other, key -> new ArrayList<>(2)).add(pair);
      }
    }
    for (Preferences.Place place : preferences.places) {
      places.computeIfAbsent(groups.find(place.value().id()), key -> new ArrayList<>(2)).add(place);
    }
  }

  /**
   * Groups that want different fixed registers stay apart: one move between them is needed anyway.
   */
  private void join(int one, int other, Affinity affinity) {
    long bothAvoid = avoided[one] | avoided[other];
    long eitherPrefers = preferred[one] | preferred[other];
    boolean conflict =
        (eitherPrefers & bothAvoid) != 0
            || (preferred[one] != 0
                && preferred[other] != 0
                && (preferred[one] & preferred[other]) == 0);
    if ((conflict && affinity != Affinity.TIE)
        || (available[one] & ~bothAvoid) == 0
        || !groups.canMerge(one, other)) {
      return;
    }
    int start = Math.min(starts[one], starts[other]);
    int group = groups.merge(one, other);
    avoided[group] = bothAvoid;
    preferred[group] = eitherPrefers & ~bothAvoid;
    starts[group] = start;
  }

  private void colour() {
    record Grant(int group, int register, double weight) {}
    List<Grant> grants = new ArrayList<>();
    for (int group : places.keySet()) {
      double[] gains = gains(group);
      places.get(group).stream()
          .mapToInt(Preferences.Place::register)
          .distinct()
          .forEach(register -> grants.add(new Grant(group, register, gains[register])));
    }
    grants.sort(Comparator.comparingDouble(grant -> -grant.weight()));
    for (Grant grant : grants) {
      if (colours[grant.group()] == Registers.NONE
          && Registers.has(choices(grant.group()), grant.register())) {
        assign(grant.group(), grant.register());
      }
    }
    for (int id = 0; id < colours.length; id++) {
      if (preferences.values[id] != null && groups.find(id) == id) {
        enqueue(id);
      }
    }
    while (!queue.isEmpty()) {
      int group = queue.remove().group();
      if (colours[group] == Registers.NONE && available[group] != 0) {
        assign(group, choose(group));
      }
    }
  }

  private long choices(int group) {
    return available[group] & ~avoided[group];
  }

  private void enqueue(int group) {
    if (colours[group] == Registers.NONE) {
      queue.add(new Candidate(Long.bitCount(choices(group)), starts[group], group));
    }
  }

  private int choose(int group) {
    long candidates = choices(group) != 0 ? choices(group) : available[group];
    double[] gains = gains(group);
    int best = Registers.NONE;
    for (int register : registers.byCost(preferences.values[group].bank())) {
      gains[register] -= Registers.has(unsaved, register) ? COST_OF_SAVING : 0;
      if (Registers.has(candidates, register)
          && (best == Registers.NONE || gains[register] > gains[best])) {
        best = register;
      }
    }
    return best;
  }

  /**
   * The moves that each register would save. A partner that has no register yet counts for less.
   */
  private double[] gains(int group) {
    double[] gains = new double[registers.count()];
    places
        .getOrDefault(group, List.of())
        .forEach(place -> gains[place.register()] += place.weight());
    for (Preferences.Pair pair : partners.getOrDefault(group, List.of())) {
      int one = groups.find(pair.one().id());
      int partner = one == group ? groups.find(pair.other().id()) : one;
      if (colours[partner] != Registers.NONE) {
        gains[colours[partner]] += pair.weight();
      } else {
        for (long rest = choices(partner); rest != 0; rest &= rest - 1) {
          gains[Long.numberOfTrailingZeros(rest)] += pair.weight() / 4;
        }
      }
    }
    return gains;
  }

  private void assign(int group, int register) {
    colours[group] = register;
    unsaved &= ~Registers.bit(register);
    groups.anyNeighbour(
        group,
        neighbour -> {
          boolean narrowed = Registers.has(choices(neighbour), register);
          available[neighbour] &= ~Registers.bit(register);
          if (narrowed) {
            enqueue(neighbour);
          }
          return false;
        });
  }

  /** The weight of the groups that will have to move somewhere in their lives. */
  private double gaps() {
    Map<Integer, Double> uncoloured = new HashMap<>();
    for (int id = 0; id < colours.length; id++) {
      int group = groups.find(id);
      if (preferences.values[id] != null
          && (colours[group] == Registers.NONE || Registers.has(avoided[group], colours[group]))) {
        uncoloured.merge(group, preferences.weights[id], Math::max);
      }
    }
    return uncoloured.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private Plan result() {
    List<Plan.Entry> entries = new ArrayList<>(colours.length);
    for (int id = 0; id < colours.length; id++) {
      int group = groups.find(id);
      entries.add(new Plan.Entry(group, colours[group], avoided[group], available[group]));
    }
    double cost = COST_OF_GAP * gaps();
    for (Preferences.Pair pair : preferences.pairs) {
      cost += colourOf(pair.one()) == colourOf(pair.other()) ? 0 : pair.weight();
    }
    for (Preferences.Place place : preferences.places) {
      cost += colourOf(place.value()) == place.register() ? 0 : place.weight();
    }
    return new Plan(entries, cost);
  }

  private int colourOf(Value value) {
    return colours[groups.find(value.id())];
  }
}
