/**
 * For each row of a square matrix, the column that gives the largest total with no column used twice. By shortest
 * augmenting paths (Jonker and Volgenant), in cubic time.
 */
export function bestAssignment(gains: Float64Array, order: number): Int32Array {
  const [rowOf, before] = [new Int32Array(order + 1).fill(-1), new Int32Array(order)];
  const [rowPrice, columnPrice] = [new Float64Array(order), new Float64Array(order + 1)];
  for (let row = 0; row < order; row++) {
    const [distance, isReached] = [new Float64Array(order).fill(Infinity), new Uint8Array(order + 1)];
    // The path starts from a spare column that holds the new row.
    let column = order;
    for (rowOf[order] = row; rowOf[column] >= 0;) {
      const from = rowOf[column];
      let nearest = -1;
      isReached[column] = 1;
      for (let j = 0; j < order; j++) {
        if (isReached[j]) continue;
        const cost = -gains[from * order + j] - rowPrice[from] - columnPrice[j];
        if (cost < distance[j]) [distance[j], before[j]] = [cost, column];
        if (nearest < 0 || distance[j] < distance[nearest]) nearest = j;
      }
      const step = distance[nearest];
      for (let j = 0; j <= order; j++) {
        if (!isReached[j]) distance[j] -= step;
        else {
          rowPrice[rowOf[j]] += step;
          columnPrice[j] -= step;
        }
      }
      column = nearest;
    }
    for (; column < order; column = before[column]) rowOf[column] = rowOf[before[column]];
  }
  const columns = new Int32Array(order);
  for (let j = 0; j < order; j++) columns[rowOf[j]] = j;
  return columns;
}
