export const PAIRS = {
  "A paraphrase": { a: "She bought a new couch for the flat.", b: "She purchased a new sofa for the apartment." },
  "A changed date": { a: "The lease on the shop ends on 3 June.", b: "The shop's lease expires on June 4th." },
  "A negation": { a: "The update fixes the login error.", b: "The update doesn't fix the login error." },
  "Swapped roles": { a: "The tenant sued the landlord.", b: "The landlord sued the tenant." },
  "Other units": { a: "The parcel weighs 2 kg.", b: "The package weighs 2000 grams." },
  "An extra detail": { a: "The flight was delayed.", b: "The flight to Lisbon was delayed by a strike." },
  Unrelated: { a: "The soup needs more salt.", b: "Our train leaves from platform two." },
};

export const DOCUMENTS = {
  "A revised lease": {
    a: `Tenancy terms

The lease runs for twelve months. The rent is $1,450 a month. The landlord pays for water and heating. The tenant must keep the garden tidy and put the bins out on Mondays.

1. Pets are allowed in the flat.
2. Quiet hours start at 10 pm.
3. The tenant may paint the walls.

Repairs are reported by phone. The boiler is serviced every autumn.`,
    b: `Tenancy terms

The lease runs for twelve months. The rent is $1,540 a month. Water and heating are paid for by the landlord. The boiler is serviced every autumn. The tenant must keep the garden tidy. The bins must be put out on Mondays.

1. Bicycles go in the shed.
2. Pets are not allowed in the flat.
3. Quiet hours start at 22:00.

Repairs are reported by phone, and urgent ones are fixed within a day.`,
  },
  "A reworded copy": {
    a: "Honeybees tell each other where food is by dancing. The angle of the dance shows the direction of the flowers. A longer dance means that the food is farther away. Karl von Frisch won a Nobel Prize for this discovery.",
    b: "My essay is about insects. A Nobel Prize was awarded to Karl von Frisch for the discovery. By dancing, honeybees let one another know where food is. The direction of the flowers is shown by the dance's angle. I would like to keep a hive one day.",
  },
};

const POLICY =
  "Orders ship from our warehouse in Leeds within two working days. Delivery is free for orders over £40. Unused items can be returned within 30 days for a full refund. Sale items can only be exchanged.";

export const CLAIMS = {
  "A faithful answer": { claim: "You can return an unused item within 30 days and get a full refund.", source: POLICY },
  "A wrong figure": { claim: "Orders ship from Leeds. Delivery is free for orders over £25.", source: POLICY },
  "An invented detail": { claim: "Sale items can only be exchanged. Every parcel comes with a gift card.", source: POLICY },
  "A short answer": { claim: "Leeds", source: POLICY, question: "Where do orders ship from?" },
};
