import pytest

from samesense.compare.policy import checked_policy
from samesense.compare.wording import Change, change_between

FORM = [
    ("Ages 5-10 come Monday-Friday.", "Ages 5–10 come Monday–Friday."),
    ("You may re-enter the hall.", "You may reenter the hall."),
    ("The fee is $1,000.", "The fee is $1000"),
    ("Pay within 30 days.", "Pay within thirty days."),
    ("Pay within 30 days.", "Pay within thirty (30) days."),
    ("It starts on 1 March 2026.", "It starts on March 1, 2026."),
    ("The colour of the licence is grey.", "The color of the license is gray."),
    ("You can't copy the data set.", "You cannot copy the dataset."),
    ("Send an e-mail to us.", "Send an email to us."),
    ("We recieve parcels daily.", "We receive parcels daily."),
    ("Bring a pen, a map and a torch.", "Bring a pen, a map, and a torch."),
    ("If it rains we stay in.", "If it rains, we stay in."),
    ("Terms & conditions apply.", "Terms and conditions apply."),
    ("Payment Terms", "Payment terms"),
    ("Do not open it.", "Do NOT open it."),
    ("The SLA applies.", "The service level agreement applies."),
    ("The tenant must: pay; clean; and leave.", "The tenant must pay, clean and leave."),
]
WORDING = [
    ("The landlord pays for water.", "Water is paid for by the landlord."),
    ("The Buyer must sign the form today.", "The form must be signed by the Buyer today."),
    ("Within a week, the Buyer pays.", "The Buyer pays within a week."),
    ("The Buyer pays within a week.", "Within a week, the Buyer pays."),
    ("Call prior to arrival.", "Call before arrival."),
    ("You may buy a ticket.", "You may purchase a ticket."),
    ("It needs the consent of the Buyer.", "It needs the Buyer's consent."),
    ("We confirm that the fee is due.", "We confirm the fee is due."),
    ("Bring towels and sheets.", "Bring sheets and towels."),
    (
        "The door is locked. The keys are kept here.",
        "The door is locked and the keys are kept here.",
    ),
]
EXTENT = [
    ("The file is deleted.", "The file is being deleted."),
    ("It is liable for its negligence.", "It is liable for its gross negligence."),
    ("It weighs 5 kg.", "It weighs approximately 5 kg."),
    ("Members may vote.", "Only members may vote."),
    ("The Buyer may cancel.", "The Buyer may also cancel."),
]
CONTENT = [
    ("Pay the fee (less tax) and costs.", "Pay the fee (less tax and costs)."),
    ("Ann and Bob get $5 and $9 respectively.", "Bob and Ann get $5 and $9 respectively."),
    ("He will resign the contract.", "He will re-sign the contract."),
    ("The tenants' deposit is held.", "The tenant's deposit is held."),
    ("The Customer may terminate the Services.", "The Customer may suspend the Services."),
    ("The Supplier shall deliver.", "The Supplier should deliver."),
    ("It will use reasonable efforts.", "It will use best efforts."),
    ("Tell us promptly.", "Tell us immediately."),
    ("We delete your data.", "We remove your data."),
    ("Pay by Monday.", "Pay on Monday."),
    ("Pay before Monday.", "Pay no later than Monday."),
    ("The Buyer shall pay the Seller.", "The Seller shall pay the Buyer."),
    ("The Buyer pays the Seller.", "The Buyer is paid by the Seller."),
    ("The agent is paid monthly.", "The agent paid monthly."),
    ("Only staff may use the lift.", "Staff may only use the lift."),
    ("Tell the director.", "Tell the directors."),
    ("Tell the director.", "Tell a director."),
    ("The licence is valid.", "The licence was valid."),
    ("We supply the Services on time.", "We supply the services on time."),
    ("Staff who are insured may drive.", "Staff, who are insured, may drive."),
    ("No refunds are given.", "No, refunds are given."),
    ("Stop and wait.", "Wait and stop."),
    ("Give notice, e.g. by post.", "Give notice, i.e. by post."),
    ("Pay in thirty (30) days.", "Pay in thirty (60) days."),
    ("The agent insures himself.", "The agent insures him."),
    ("Who opened it?", "What opened it?"),
    ("No refunds are given.", "No, the refunds are given."),
    ("Use plan A.", "Use plan B."),
    ("Set x > 5.", "Set x < 5."),
    ("Pay $5 now and $10 later.", "Pay $10 now and $5 later."),
    ("Fly from Paris to Rome.", "Fly from Rome to Paris."),
    ("The Seller may cancel.", "The Vendor may cancel."),
]


@pytest.mark.parametrize(
    ("change", "pairs"), [*zip(Change, [FORM, WORDING, EXTENT, CONTENT], strict=True)]
)
def test_each_change_is_graded_alike_in_both_directions(change, pairs):
    found = {(a, b): (change_between(a, b), change_between(b, a)) for a, b in pairs}
    assert {pair: each for pair, each in found.items() if each != (change, change)} == {}


def test_an_alias_is_only_form():
    aliases = checked_policy((), {"Seller": "Vendor"}).aliases
    assert (
        change_between("The Seller may cancel.", "The Vendor may cancel.", aliases) == Change.FORM
    )
