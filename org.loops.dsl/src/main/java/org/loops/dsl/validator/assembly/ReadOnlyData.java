package org.loops.dsl.validator.assembly;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.rules.LinearSum;

/**
 * The read-only data of the text. A global of the source stands for the address of a label, whose
 * bytes and alignment must be the global's. An array is then read as memory on both sides, and any
 * other constant is read from the text. Trusted.
 */
final class ReadOnlyData {
  private final Machine machine;
  private final AssemblyListing text;
  private final Map<Variable, Datum> globals = new HashMap<>();
  private final Map<String, String> labels;
  private final Set<String> arrays = new HashSet<>();
  private final Map<String, Term> addresses = new HashMap<>();

  /** The bytes of each constant that is no array of the source, by the summands of its address. */
  private final Map<Object, List<Byte>> words = new HashMap<>();

  private final Set<Variable> checked = new HashSet<>();

  /** The labels, by the symbols of the globals, are hints. */
  ReadOnlyData(
      Machine machine, AssemblyListing text, List<Datum> data, Map<String, String> labels) {
    this.machine = machine;
    this.text = text;
    this.labels = labels;
    for (Datum datum : data) {
      globals.put(datum.global().variable(), datum);
      if (datum.global().variable().isArray()) {
        arrays.add(labels.get(datum.symbol()));
      }
    }
  }

  /** That of a global. */
  Optional<Term> address(Variable variable) {
    Datum datum = globals.get(variable);
    if (datum == null) {
      return Optional.empty();
    }
    String label = labels.get(datum.symbol());
    if (checked.add(variable) && !holds(text.data().get(label), datum)) {
      throw new Unproved(
          Origin.of(Site.at(variable.declaration())),
          "does not have `%s` with these bytes, aligned to %d"
              .formatted(variable, datum.alignment()));
    }
    return Optional.of(address(label));
  }

  private static boolean holds(AssemblyListing.Data data, Datum datum) {
    Global global = datum.global();
    return data != null
        && data.alignment() % datum.alignment() == 0
        && data.bytes().size() >= global.bytes()
        && IntStream.range(0, global.bytes())
            .allMatch(at -> data.bytes().get(at) == global.read(at, 1).byteValue());
  }

  Term address(String label) {
    return addresses.computeIfAbsent(label, this::newAddress);
  }

  private Term newAddress(String label) {
    AssemblyListing.Data data = text.data().get(label);
    Term address =
        machine.logic.variable(label, machine.target.pointerBits()).and(-data.alignment());
    if (!arrays.contains(label)) {
      words.put(machine.logic.sum(address).factors(), data.bytes());
    }
    return address;
  }

  /** The word at an address, if that lies within a constant that is no array of the source. */
  Optional<Term> load(Term address, int bytes) {
    LinearSum sum = machine.logic.sum(address);
    BigInteger start = TwosComplement.unsigned(sum.constant(), address.bits());
    return Optional.ofNullable(words.get(sum.factors()))
        .filter(all -> start.compareTo(BigInteger.valueOf((long) all.size() - bytes)) <= 0)
        .map(
            all ->
                Term.ofLanes(
                    bytes, at -> Term.constant(all.get(start.intValue() + at), Byte.SIZE)));
  }
}
