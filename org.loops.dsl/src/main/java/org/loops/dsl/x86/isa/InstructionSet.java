package org.loops.dsl.x86.isa;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction;

/**
 * The way into the table. The groups of rows are searched from the most common on, and a group is
 * loaded only when a search gets to it, so that a scalar program never pays for the vector rows.
 */
public final class InstructionSet {
  private enum Group {
    MOVES,
    ARITHMETIC,
    SHIFTS,
    BITS,
    VECTOR_MOVES,
    VECTOR_ARITHMETIC,
    SHUFFLES,
    SYSTEM,
    CRYPTO;

    List<Family> families() {
      return switch (this) {
        case MOVES -> MoveRows.FAMILIES;
        case ARITHMETIC -> ArithmeticRows.FAMILIES;
        case SHIFTS -> ShiftRows.FAMILIES;
        case BITS -> BitRows.FAMILIES;
        case VECTOR_MOVES -> VectorMoveRows.FAMILIES;
        case VECTOR_ARITHMETIC -> VectorArithmeticRows.FAMILIES;
        case SHUFFLES -> ShuffleRows.FAMILIES;
        case SYSTEM -> SystemRows.FAMILIES;
        case CRYPTO -> CryptoRows.FAMILIES;
      };
    }
  }

  /** Only a memo: the table never changes. */
  private static final Map<String, Instruction> FOUND = new ConcurrentHashMap<>();

  private InstructionSet() {}

  /** The row of a canonical name, such as {@code ADD_64}, that is known to exist. */
  public static Instruction get(String name) {
    return find(name).orElseThrow(() -> new IllegalArgumentException("no instruction " + name));
  }

  /** The row of a canonical name. {@link X86#resolve} takes a name as a programmer writes it. */
  public static Optional<Instruction> find(String name) {
    Instruction known = FOUND.get(name);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<Instruction> row =
        family(IntrinsicName.parse(name).family()).flatMap(family -> family.row(name));
    row.ifPresent(found -> FOUND.put(name, found));
    return row;
  }

  static Optional<Family> family(String name) {
    for (Group group : Group.values()) {
      for (Family family : group.families()) {
        if (family.name().equals(name)) {
          return Optional.of(family);
        }
      }
    }
    return Optional.empty();
  }

  /** Every family, by name. */
  public static List<Family> families() {
    return Stream.of(Group.values())
        .flatMap(group -> group.families().stream())
        .sorted(Comparator.comparing(Family::name))
        .toList();
  }

  public static List<Instruction> all() {
    return families().stream().flatMap(family -> family.rows().stream()).toList();
  }
}
