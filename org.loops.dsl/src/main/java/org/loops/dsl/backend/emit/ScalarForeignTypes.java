package org.loops.dsl.backend.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.ir.Type;

/**
 * For a processor with one convention and no vectors.
 *
 * @param returnsPairs whether C takes a structure of two words from two registers
 */
public record ScalarForeignTypes(boolean returnsPairs) implements ForeignTypes {
  @Override
  public String attribute() {
    return "";
  }

  @Override
  public String vectorHeader() {
    return "stdint.h";
  }

  /** Such a word can only be the cell of an array. */
  @Override
  public String vector(int bits) {
    return "void";
  }

  @Override
  public String rustAbi() {
    return "C";
  }

  @Override
  public String rustFeature(Feature feature) {
    return feature.option();
  }

  @Override
  public Optional<String> obstacle(List<Type> parameters, List<Type.Word> results) {
    return results.size() > 1 && !returnsPairs
        ? Optional.of("receive two results on this processor")
        : Optional.empty();
  }
}
