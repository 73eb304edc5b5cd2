package org.loops.dsl.arm.isa;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.arch.RowBuilder;
import org.loops.dsl.arch.Target;

/** The Cortex-M4, as the other passes see it. */
public enum Arm implements Target {
  TARGET;

  private static final List<Flag> FLAGS = List.of(ArmFlag.values());
  private static final List<Family> FAMILIES =
      Stream.of(ArmOperation.values())
          .map(Arm::family)
          .sorted(Comparator.comparing(Family::name))
          .toList();

  private static Family family(ArmOperation operation) {
    return new Family(
        operation.name(),
        operation.description(),
        () ->
            Variant.allOf(operation).stream()
                .filter(each -> each.shift().isEmpty())
                .map(Variant::row)
                .toList());
  }

  static RowBuilder row() {
    return new RowBuilder(Integer.SIZE, ArmFeature.THUMB2);
  }

  @Override
  public Optional<Instruction> instructionFor(Idiom idiom, int bits) {
    return Optional.ofNullable(
            switch (idiom) {
              case ADD_WITH_FLAGS -> ArmOperation.ADD.plain().withFlags().row();
              case SUBTRACT_WITH_FLAGS -> ArmOperation.SUB.plain().withFlags().row();
              case EXTRACT_BITS -> ArmOperation.UBFX.row();
              case EXTRACT_SIGNED_BITS -> ArmOperation.SBFX.row();
              case INSERT_BITS -> ArmOperation.BFI.row();
              case SWAP_BYTES -> ArmOperation.REV.row();
              default -> null;
            })
        .filter(row -> bits == Integer.SIZE);
  }

  @Override
  public boolean isImmediate(long value) {
    return -256 < value && value <= 256;
  }

  @Override
  public AddressModes addressModes() {
    return new AddressModes(Set.of(1L, 2L, 4L, 8L), false, 1024);
  }

  @Override
  public Resolution resolve(String written) {
    return FAMILIES.stream()
        .filter(family -> written.startsWith(family.name()))
        .flatMap(family -> family.row(written).stream())
        .<Resolution>map(Resolution.Found::new)
        .findFirst()
        .orElse(new Resolution.Unknown());
  }

  @Override
  public List<Family> families() {
    return FAMILIES;
  }

  @Override
  public int pointerBits() {
    return Integer.SIZE;
  }

  @Override
  public List<Flag> flags() {
    return FLAGS;
  }

  @Override
  public List<Register> registers() {
    return List.of(ArmRegister.values());
  }

  @Override
  public Register stackPointer() {
    return ArmRegister.SP;
  }

  /** The register has no lower bits. */
  @Override
  public int stackUnit() {
    return Transfer.WORD_BYTES;
  }

  @Override
  public boolean alignsRawMemory() {
    return true;
  }

  @Override
  public Optional<Register> linkRegister() {
    return Optional.of(ArmRegister.LR);
  }

  @Override
  public List<Register> fixedRegisters() {
    return List.of(ArmRegister.LR);
  }

  /** A high register makes most instructions longer, and the link register must be saved too. */
  @Override
  public int cost(Register register) {
    return register == ArmRegister.LR ? 2 : register.number() > ArmRegister.R7.number() ? 1 : 0;
  }

  @Override
  public boolean skipsAccesses() {
    return true;
  }

  @Override
  public boolean savesStack() {
    return true;
  }

  @Override
  public PointerEffect pointerEffect(Instruction row) {
    return switch (row.name()) {
      case "MOV", "LDR", "STR" -> PointerEffect.COPY;
      case "ADD" -> PointerEffect.ADD;
      case "SUB" -> PointerEffect.SUBTRACT;
      case "BL" -> PointerEffect.CALL;
      case "BX" -> PointerEffect.RETURN;
      default ->
          switch (row.family()) {
            case "PUSH" -> PointerEffect.PUSH;
            case "POP" -> PointerEffect.POP;
            case "POP_RETURN" -> PointerEffect.RETURN;
            default -> PointerEffect.OTHER;
          };
    };
  }
}
