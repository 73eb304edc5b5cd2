package org.loops.dsl.lowering.bits;

import java.util.List;

/** What one register is loaded or stored for: a window, and its pieces in the stream's order. */
record BitLimb(BitWindow window, List<BitField.Piece> pieces) {
  List<BitField.Piece> variable() {
    return pieces.stream().filter(piece -> !piece.field().isConstant()).toList();
  }

  BitWindow.Constants constants() {
    return window.constants(pieces);
  }

  boolean hasOnlyLanes() {
    return variable().stream().allMatch(piece -> piece.isLane() && window.isInOrder(piece));
  }
}
